import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists a service's deployments, newest first.
 */
export declare function serviceDeployments(args: ServiceDeploymentsArgs, opts?: pulumi.InvokeOptions): Promise<ServiceDeploymentsResult>;
export interface ServiceDeploymentsArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: number;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
    /**
     * The service. It takes a bare or a canonical ID.
     */
    serviceId: string;
}
export interface ServiceDeploymentsResult {
    /**
     * What was found.
     */
    readonly items: outputs.ServiceDeployment[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists a service's deployments, newest first.
 */
export declare function serviceDeploymentsOutput(args: ServiceDeploymentsOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<ServiceDeploymentsResult>;
export interface ServiceDeploymentsOutputArgs {
    /**
     * The most items to return: 100 unless given, and at most 10,000.
     */
    limit?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The service. It takes a bare or a canonical ID.
     */
    serviceId: pulumi.Input<string>;
}
