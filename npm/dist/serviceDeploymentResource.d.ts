import * as pulumi from "@pulumi/pulumi";
/**
 * Deploys an image version to a service, and waits until it is healthy: 10 minutes, unless `customTimeouts` says otherwise. Deleting it rolls nothing back.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * const web = new agentcloud.Service("web", { type: "web", port: 3000 }, { dependsOn: image });
 * const release = new agentcloud.ServiceDeploymentResource("release", {
 *   serviceId: web.id,
 *   imageVersionId: image.latestVersionId,
 * });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:ServiceDeploymentResource NAME <projectId>/service_deployment/<id>
 * ```
 */
export declare class ServiceDeploymentResource extends pulumi.CustomResource {
    /**
     * Get an existing ServiceDeploymentResource resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): ServiceDeploymentResource;
    /**
     * Returns true if the given object is an instance of ServiceDeploymentResource.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is ServiceDeploymentResource;
    /**
     * The platform's own ID for it.
     */
    readonly deploymentId: pulumi.Output<string>;
    /**
     * The image version to deploy.
     */
    readonly imageVersionId: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The service to deploy to.
     */
    readonly serviceId: pulumi.Output<string>;
    /**
     * Where the service is reached, once this deployment is healthy. It is empty for a service that has no URL.
     */
    readonly serviceUrl: pulumi.Output<string>;
    /**
     * The live status. With any but `healthy`, the next update deploys again.
     */
    readonly status: pulumi.Output<string>;
    /**
     * Any values, such as a secret that the service reads. A change of them deploys again. They are never sent.
     */
    readonly triggers: pulumi.Output<{
        [key: string]: any;
    } | undefined>;
    /**
     * Create a ServiceDeploymentResource resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: ServiceDeploymentResourceArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a ServiceDeploymentResource resource.
 */
export interface ServiceDeploymentResourceArgs {
    /**
     * The image version to deploy.
     */
    imageVersionId: pulumi.Input<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The service to deploy to. It takes a bare or a canonical ID.
     */
    serviceId: pulumi.Input<string>;
    /**
     * Any values, such as a secret that the service reads. A change of them deploys again. They are never sent.
     */
    triggers?: pulumi.Input<{
        [key: string]: any;
    } | undefined>;
}
