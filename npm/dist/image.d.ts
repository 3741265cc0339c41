import * as pulumi from "@pulumi/pulumi";
/**
 * A container image, built from a Dockerfile or taken from a registry. Each change builds a new version, and waits for it: 20 minutes, unless `customTimeouts` says otherwise.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:Image NAME <projectId>/image/<id>
 * ```
 */
export declare class Image extends pulumi.CustomResource {
    /**
     * Get an existing Image resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): Image;
    /**
     * Returns true if the given object is an instance of Image.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Image;
    /**
     * The path of the build context.
     */
    readonly contextPath: pulumi.Output<string | undefined>;
    /**
     * The path of the Dockerfile.
     */
    readonly dockerfilePath: pulumi.Output<string | undefined>;
    /**
     * The platform's own ID for it.
     */
    readonly imageId: pulumi.Output<string>;
    /**
     * The newest version that is ready. It is empty while none has been built since the image was last changed.
     */
    readonly latestVersionId: pulumi.Output<string>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The image's reference in a registry. It is no change if the platform pins it to a digest.
     */
    readonly registryRef: pulumi.Output<string | undefined>;
    /**
     * Where the image comes from, such as `dockerfile` or `registry`.
     */
    readonly sourceType: pulumi.Output<string>;
    /**
     * Any values, such as a commit's hash. A change of them builds the image again. They are never sent.
     */
    readonly triggers: pulumi.Output<{
        [key: string]: any;
    } | undefined>;
    /**
     * Create a Image resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: ImageArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a Image resource.
 */
export interface ImageArgs {
    /**
     * The path of the build context.
     */
    contextPath?: pulumi.Input<string | undefined>;
    /**
     * The path of the Dockerfile.
     */
    dockerfilePath?: pulumi.Input<string | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The image's reference in a registry. It is no change if the platform pins it to a digest.
     */
    registryRef?: pulumi.Input<string | undefined>;
    /**
     * Where the image comes from, such as `dockerfile` or `registry`.
     */
    sourceType: pulumi.Input<string>;
    /**
     * Any values, such as a commit's hash. A change of them builds the image again. They are never sent.
     */
    triggers?: pulumi.Input<{
        [key: string]: any;
    } | undefined>;
}
