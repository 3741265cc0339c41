import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists a resource's log lines, newest first.
 */
export declare function logs(args: LogsArgs, opts?: pulumi.InvokeOptions): Promise<LogsResult>;
export interface LogsArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: number;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
    /**
     * The resource. It takes a bare or a canonical ID.
     */
    resourceId: string;
    /**
     * The resource's type, such as `service` or `job`.
     */
    resourceType: string;
    /**
     * Only lines from this time on, in RFC 3339.
     */
    since?: string;
}
export interface LogsResult {
    /**
     * What was found.
     */
    readonly items: outputs.LogLine[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists a resource's log lines, newest first.
 */
export declare function logsOutput(args: LogsOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<LogsResult>;
export interface LogsOutputArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The resource. It takes a bare or a canonical ID.
     */
    resourceId: pulumi.Input<string>;
    /**
     * The resource's type, such as `service` or `job`.
     */
    resourceType: pulumi.Input<string>;
    /**
     * Only lines from this time on, in RFC 3339.
     */
    since?: pulumi.Input<string | undefined>;
}
