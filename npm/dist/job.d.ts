import * as pulumi from "@pulumi/pulumi";
/**
 * A command that runs to its end, on demand.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
 * const report = new agentcloud.Job("report", {
 *   imageVersionId: image.latestVersionId,
 *   command: ["bin/report"],
 *   inputSchema: { type: "object", properties: { days: { type: "integer" } } },
 * });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:Job NAME <projectId>/job/<id>
 * ```
 */
export declare class Job extends pulumi.CustomResource {
    /**
     * Get an existing Job resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): Job;
    /**
     * Returns true if the given object is an instance of Job.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is Job;
    /**
     * The program and its arguments.
     */
    readonly command: pulumi.Output<string[]>;
    /**
     * The image version to run.
     */
    readonly imageVersionId: pulumi.Output<string>;
    /**
     * A JSON Schema for a run's input.
     */
    readonly inputSchema: pulumi.Output<{
        [key: string]: any;
    } | undefined>;
    /**
     * The platform's own ID for it.
     */
    readonly jobId: pulumi.Output<string>;
    /**
     * How many runs there may be at once.
     */
    readonly maxParallelRuns: pulumi.Output<number | undefined>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * Seconds until a run is stopped.
     */
    readonly timeoutSeconds: pulumi.Output<number | undefined>;
    /**
     * Create a Job resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: JobArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a Job resource.
 */
export interface JobArgs {
    /**
     * The program and its arguments.
     */
    command: pulumi.Input<pulumi.Input<string>[]>;
    /**
     * The image version to run.
     */
    imageVersionId: pulumi.Input<string>;
    /**
     * A JSON Schema for a run's input.
     */
    inputSchema?: pulumi.Input<{
        [key: string]: any;
    } | undefined>;
    /**
     * How many runs there may be at once. If it is left out, the platform's value stands.
     */
    maxParallelRuns?: pulumi.Input<number | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Seconds until a run is stopped. If it is left out, the platform's value stands.
     */
    timeoutSeconds?: pulumi.Input<number | undefined>;
}
