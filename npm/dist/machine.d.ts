import * as pulumi from "@pulumi/pulumi";
/**
 * A long-lived development machine. Creating or updating it waits until it has settled: 20 minutes, unless `customTimeouts` says otherwise.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * new agentcloud.Machine("workbench", { size: "medium", imageVersionId: image.latestVersionId });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:Machine NAME <projectId>/machine/<id>
 * ```
 */
export declare class Machine extends pulumi.CustomResource {
    /**
     * Get an existing Machine resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): Machine;
    /**
     * Returns true if the given object is an instance of Machine.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Machine;
    /**
     * The image version to boot.
     */
    readonly imageVersionId: pulumi.Output<string | undefined>;
    /**
     * The platform's own ID for it.
     */
    readonly machineId: pulumi.Output<string>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * Such as `small`.
     */
    readonly size: pulumi.Output<string | undefined>;
    /**
     * The live status.
     */
    readonly status: pulumi.Output<string>;
    /**
     * The folder that commands start in.
     */
    readonly workingDir: pulumi.Output<string | undefined>;
    /**
     * Create a Machine resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args?: MachineArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a Machine resource.
 */
export interface MachineArgs {
    /**
     * The image version to boot. If it is left out, the platform's value stands.
     */
    imageVersionId?: pulumi.Input<string | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Such as `small`. If it is left out, the platform's value stands.
     */
    size?: pulumi.Input<string | undefined>;
    /**
     * The folder that commands start in. If it is left out, the platform's value stands.
     */
    workingDir?: pulumi.Input<string | undefined>;
}
