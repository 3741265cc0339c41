import * as pulumi from "@pulumi/pulumi";
/**
 * A named set of permissions. Rules grant permissions to it, and bindings give it to subjects. Deleting it deletes its rules and bindings.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const role = new agentcloud.ProjectRole("webRole", { description: "What the web service may do" });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:ProjectRole NAME <projectId>/project_role/<id>
 * ```
 */
export declare class ProjectRole extends pulumi.CustomResource {
    /**
     * Get an existing ProjectRole resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): ProjectRole;
    /**
     * Returns true if the given object is an instance of ProjectRole.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is ProjectRole;
    /**
     * What the role is for.
     */
    readonly description: pulumi.Output<string | undefined>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The platform's own ID for it.
     */
    readonly roleId: pulumi.Output<string>;
    /**
     * Create a ProjectRole resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args?: ProjectRoleArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a ProjectRole resource.
 */
export interface ProjectRoleArgs {
    /**
     * What the role is for.
     */
    description?: pulumi.Input<string | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
}
