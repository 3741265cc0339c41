import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists the versions of all images, newest first.
 */
export declare function imageVersions(args?: ImageVersionsArgs, opts?: pulumi.InvokeOptions): Promise<ImageVersionsResult>;
export interface ImageVersionsArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: number;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
}
export interface ImageVersionsResult {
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
 * Lists the versions of all images, newest first.
 */
export declare function imageVersionsOutput(args?: ImageVersionsOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<ImageVersionsResult>;
export interface ImageVersionsOutputArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
}
