import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists agent runs, newest first.
 */
export declare function agentRuns(args?: AgentRunsArgs, opts?: pulumi.InvokeOptions): Promise<AgentRunsResult>;
export interface AgentRunsArgs {
    /**
     * Only runs from this configuration. It takes a bare or a canonical ID.
     */
    agentConfigurationId?: string;
    /**
     * Only runs of this agent.
     */
    agentId?: string;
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
export interface AgentRunsResult {
    /**
     * What was found.
     */
    readonly items: outputs.AgentRun[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists agent runs, newest first.
 */
export declare function agentRunsOutput(args?: AgentRunsOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<AgentRunsResult>;
export interface AgentRunsOutputArgs {
    /**
     * Only runs from this configuration. It takes a bare or a canonical ID.
     */
    agentConfigurationId?: pulumi.Input<string | undefined>;
    /**
     * Only runs of this agent.
     */
    agentId?: pulumi.Input<string | undefined>;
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
