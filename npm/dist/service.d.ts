import * as pulumi from "@pulumi/pulumi";
/**
 * A web or function service. It runs nothing until a `ServiceDeploymentResource` deploys an image version to it.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * const web = new agentcloud.Service("web", { type: "web", port: 3000 }, { dependsOn: image });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:Service NAME <projectId>/service/<id>
 * ```
 */
export declare class Service extends pulumi.CustomResource {
    /**
     * Get an existing Service resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): Service;
    /**
     * Returns true if the given object is an instance of Service.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Service;
    /**
     * Processor share, in the platform's own unit.
     */
    readonly cpu: pulumi.Output<number | undefined>;
    /**
     * The path that answers when the service is healthy.
     */
    readonly healthcheckPath: pulumi.Output<string | undefined>;
    /**
     * Memory in megabytes.
     */
    readonly memoryMb: pulumi.Output<number | undefined>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The port that the image listens on.
     */
    readonly port: pulumi.Output<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The platform's own ID for it.
     */
    readonly serviceId: pulumi.Output<string>;
    /**
     * Where the service is reached. It is empty until the platform gives one, which a refresh then shows.
     */
    readonly serviceUrl: pulumi.Output<string>;
    /**
     * The live status.
     */
    readonly status: pulumi.Output<string>;
    /**
     * Such as `web` or `function`.
     */
    readonly type: pulumi.Output<string>;
    /**
     * Create a Service resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: ServiceArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a Service resource.
 */
export interface ServiceArgs {
    /**
     * Processor share, in the platform's own unit. If it is left out, the platform's value stands.
     */
    cpu?: pulumi.Input<number | undefined>;
    /**
     * The path that answers when the service is healthy.
     */
    healthcheckPath?: pulumi.Input<string | undefined>;
    /**
     * Memory in megabytes. If it is left out, the platform's value stands.
     */
    memoryMb?: pulumi.Input<number | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The port that the image listens on. If it is left out, the platform's value stands.
     */
    port?: pulumi.Input<number | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Such as `web` or `function`.
     */
    type: pulumi.Input<string>;
}
