import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists one image's versions, newest first.
 */
export declare function imageVersionsByImage(args: ImageVersionsByImageArgs, opts?: pulumi.InvokeOptions): Promise<ImageVersionsByImageResult>;
export interface ImageVersionsByImageArgs {
    /**
     * The image. It takes a bare or a canonical ID.
     */
    imageId: string;
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: number;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
    /**
     * Only versions with this status, such as `ready`.
     */
    status?: string;
}
export interface ImageVersionsByImageResult {
    /**
     * What was found.
     */
    readonly items: outputs.ImageVersion[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists one image's versions, newest first.
 */
export declare function imageVersionsByImageOutput(args: ImageVersionsByImageOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<ImageVersionsByImageResult>;
export interface ImageVersionsByImageOutputArgs {
    /**
     * The image. It takes a bare or a canonical ID.
     */
    imageId: pulumi.Input<string>;
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Only versions with this status, such as `ready`.
     */
    status?: pulumi.Input<string | undefined>;
}
