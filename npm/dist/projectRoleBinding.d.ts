import * as pulumi from "@pulumi/pulumi";
import * as enums from "./types/enums";
/**
 * Gives a role to a subject. If the same binding exists already, it is adopted.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * const web = new agentcloud.Service("web", { type: "web", port: 3000 }, { dependsOn: image });
 * const role = new agentcloud.ProjectRole("webRole", { description: "What the web service may do" });
 * new agentcloud.ProjectRoleBinding("webBinding", { roleId: role.id, subjectType: "service", subjectId: web.id });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:ProjectRoleBinding NAME <projectId>/project_role_binding/<id>
 * ```
 */
export declare class ProjectRoleBinding extends pulumi.CustomResource {
    /**
     * Get an existing ProjectRoleBinding resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): ProjectRoleBinding;
    /**
     * Returns true if the given object is an instance of ProjectRoleBinding.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is ProjectRoleBinding;
    /**
     * The platform's own ID for it.
     */
    readonly bindingId: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The role to give.
     */
    readonly roleId: pulumi.Output<string>;
    /**
     * Who gets the role. All types but `public` need it. A user's ID is sent as it is.
     */
    readonly subjectId: pulumi.Output<string | undefined>;
    /**
     * What kind of subject gets the role.
     */
    readonly subjectType: pulumi.Output<string>;
    /**
     * Create a ProjectRoleBinding resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: ProjectRoleBindingArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a ProjectRoleBinding resource.
 */
export interface ProjectRoleBindingArgs {
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The role to give. It takes a bare or a canonical ID.
     */
    roleId: pulumi.Input<string>;
    /**
     * Who gets the role. All types but `public` need it. A user's ID is sent as it is. It takes a bare or a canonical ID.
     */
    subjectId?: pulumi.Input<string | undefined>;
    /**
     * What kind of subject gets the role. One of `user`, `agent_configuration`, `job`, `service`, `public`.
     */
    subjectType: pulumi.Input<string | enums.SubjectType>;
}
