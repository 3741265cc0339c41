import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists agents' messages, newest first.
 */
export declare function messages(args?: MessagesArgs, opts?: pulumi.InvokeOptions): Promise<MessagesResult>;
export interface MessagesArgs {
    /**
     * Only messages of this agent.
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
     * Only messages of this run.
     */
    runId?: string;
}
export interface MessagesResult {
    /**
     * What was found.
     */
    readonly items: outputs.Message[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists agents' messages, newest first.
 */
export declare function messagesOutput(args?: MessagesOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<MessagesResult>;
export interface MessagesOutputArgs {
    /**
     * Only messages of this agent.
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
     * Only messages of this run.
     */
    runId?: pulumi.Input<string | undefined>;
}
