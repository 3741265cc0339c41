import * as pulumi from "@pulumi/pulumi";
/**
 * A secret value under a key. The platform never gives the value back.
 *
 * ## Example Usage
 * ```typescript
 * import * as pulumi from "@pulumi/pulumi";
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const config = new pulumi.Config();
 * new agentcloud.Secret("paymentKey", { key: "PAYMENT_KEY", value: config.requireSecret("paymentKey") });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:Secret NAME <projectId>/secret/<id>
 * ```
 */
export declare class Secret extends pulumi.CustomResource {
    /**
     * Get an existing Secret resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): Secret;
    /**
     * Returns true if the given object is an instance of Secret.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Secret;
    /**
     * Unique within the project. It is also the secret's ID, so it cannot be marked secret.
     */
    readonly key: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The value to store. A write from outside Pulumi shows as drift, if the API gives the time of the last write.
     */
    readonly value: pulumi.Output<string | undefined>;
    /**
     * Create a Secret resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: SecretArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a Secret resource.
 */
export interface SecretArgs {
    /**
     * Unique within the project. It is also the secret's ID, so it cannot be marked secret.
     */
    key: pulumi.Input<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The value to store. A write from outside Pulumi shows as drift, if the API gives the time of the last write. It is write-only, so no refresh or import can read it. It is needed to create, and may be left out after an import.
     */
    value?: pulumi.Input<string | undefined>;
}
