import * as pulumi from "@pulumi/pulumi";
import * as outputs from "./types/output";
/**
 * Lists every permission that a rule can grant.
 */
export declare function permissionCatalog(args?: PermissionCatalogArgs, opts?: pulumi.InvokeOptions): Promise<PermissionCatalogResult>;
export interface PermissionCatalogArgs {
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: string;
}
export interface PermissionCatalogResult {
    /**
     * What was found.
     */
    readonly items: outputs.Permission[];
    /**
     * Whether there is more than `items` holds.
     */
    readonly truncated: boolean;
}
/**
 * Lists every permission that a rule can grant.
 */
export declare function permissionCatalogOutput(args?: PermissionCatalogOutputArgs, opts?: pulumi.InvokeOutputOptions): pulumi.Output<PermissionCatalogResult>;
export interface PermissionCatalogOutputArgs {
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
}
