import * as pulumi from "@pulumi/pulumi";
/**
 * Settings for a group of resources. Credentials come from the environment.
 */
export declare class Provider extends pulumi.ProviderResource {
    /**
     * Returns true if the given object is an instance of Provider.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Provider;
    /**
     * Create a Provider resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args?: ProviderArgs, opts?: pulumi.ResourceOptions);
}
/**
 * The set of arguments for constructing a Provider resource.
 */
export interface ProviderArgs {
    /**
     * The API's base URL. If it is left out, `AC_API_URL` supplies it.
     */
    apiUrl?: pulumi.Input<string | undefined>;
    /**
     * Accepted because `agentcloud-infra init` sets it. It has no effect.
     */
    environment?: pulumi.Input<string | undefined>;
    /**
     * The project of every resource and function that names none.
     */
    projectId?: pulumi.Input<string | undefined>;
}
