import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists job runs, newest first.
 */
export declare function jobRuns(args?: JobRunsArgs, opts?: pulumi.InvokeOptions): Promise<JobRunsResult>;
export interface JobRunsArgs {
    /**
     * Only runs of this job. It takes a bare or a canonical ID.
     */
    jobId?: string;
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: number;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
    /**
     * Only runs with this status.
     */
    status?: string;
}
export interface JobRunsResult {
    /**
     * What was found.
     */
    readonly items: outputs.JobRun[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists job runs, newest first.
 */
export declare function jobRunsOutput(args?: JobRunsOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<JobRunsResult>;
export interface JobRunsOutputArgs {
    /**
     * Only runs of this job. It takes a bare or a canonical ID.
     */
    jobId?: pulumi.Input<string | undefined>;
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Only runs with this status.
     */
    status?: pulumi.Input<string | undefined>;
}
