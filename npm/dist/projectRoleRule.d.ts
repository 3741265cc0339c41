import * as pulumi from "@pulumi/pulumi";
import * as enums from "./types/enums";
/**
 * One permission granted to a role. An update deletes the rule and grants a new one, so `ruleId` changes. If the same rule exists already, it is adopted.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const orders = new agentcloud.Database("orders", { name: "orders" }, { protect: true });
 * const role = new agentcloud.ProjectRole("webRole", { description: "What the web service may do" });
 * new agentcloud.ProjectRoleRule("writeOrders", {
 *   roleId: role.id,
 *   permission: "database.write",
 *   scope: "resource",
 *   resourceType: agentcloud.ResourceType.Database,
 *   resourceId: orders.id,
 * });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:ProjectRoleRule NAME <projectId>/project_role_rule/<id>
 * ```
 */
export declare class ProjectRoleRule extends pulumi.CustomResource {
    /**
     * Get an existing ProjectRoleRule resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): ProjectRoleRule;
    /**
     * Returns true if the given object is an instance of ProjectRoleRule.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is ProjectRoleRule;
    /**
     * A name from `permissionCatalog`, such as `database.read`.
     */
    readonly permission: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * Limits the grant to one resource. It needs `resourceType`, and a `scope` other than `project`.
     */
    readonly resourceId: pulumi.Output<string | undefined>;
    /**
     * Limits the grant to one type of resource.
     */
    readonly resourceType: pulumi.Output<string | undefined>;
    /**
     * The role that gets the permission.
     */
    readonly roleId: pulumi.Output<string>;
    /**
     * The platform's own ID for it.
     */
    readonly ruleId: pulumi.Output<string>;
    /**
     * How far the grant reaches, such as `project` or `resource`.
     */
    readonly scope: pulumi.Output<string>;
    /**
     * Create a ProjectRoleRule resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: ProjectRoleRuleArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a ProjectRoleRule resource.
 */
export interface ProjectRoleRuleArgs {
    /**
     * A name from `permissionCatalog`, such as `database.read`.
     */
    permission: pulumi.Input<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Limits the grant to one resource. It needs `resourceType`, and a `scope` other than `project`. It takes a bare or a canonical ID.
     */
    resourceId?: pulumi.Input<string | undefined>;
    /**
     * Limits the grant to one type of resource. One of `secret`, `database`, `image`, `machine`, `agent_configuration`, `job`, `service`, `slack_connection`.
     */
    resourceType?: pulumi.Input<string | enums.ResourceType | undefined>;
    /**
     * The role that gets the permission. It takes a bare or a canonical ID.
     */
    roleId: pulumi.Input<string>;
    /**
     * How far the grant reaches, such as `project` or `resource`. The default is `project`.
     */
    scope?: pulumi.Input<string | undefined>;
}
