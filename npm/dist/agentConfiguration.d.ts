import * as pulumi from "@pulumi/pulumi";
/**
 * The lasting settings that agents start from. Running agents are not managed by Pulumi.
 *
 * ## Example Usage
 * ```typescript
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const support = new agentcloud.AgentConfiguration("support", { provider: "claude", instructions: "Never refund." });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:AgentConfiguration NAME <projectId>/agent_configuration/<id>
 * ```
 */
export declare class AgentConfiguration extends pulumi.CustomResource {
    /**
     * Get an existing AgentConfiguration resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): AgentConfiguration;
    /**
     * Returns true if the given object is an instance of AgentConfiguration.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is AgentConfiguration;
    /**
     * The platform's own ID for it.
     */
    readonly agentConfigurationId: pulumi.Output<string>;
    /**
     * How much a Codex agent thinks, such as `medium`.
     */
    readonly codexThinking: pulumi.Output<string | undefined>;
    /**
     * Seconds until an idle agent is deleted. Assumed: the platform's specification does not name it.
     */
    readonly idleDeleteSeconds: pulumi.Output<number | undefined>;
    /**
     * Seconds until an idle agent is stopped. Assumed: the platform's specification does not name it.
     */
    readonly idleStopSeconds: pulumi.Output<number | undefined>;
    /**
     * The image version that agents run in.
     */
    readonly imageVersionId: pulumi.Output<string | undefined>;
    /**
     * Standing instructions for every agent.
     */
    readonly instructions: pulumi.Output<string | undefined>;
    /**
     * The model to use.
     */
    readonly model: pulumi.Output<string | undefined>;
    /**
     * Unique within the project.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * Whose agent runs, such as `codex` or `claude`.
     */
    readonly provider: pulumi.Output<string>;
    /**
     * The size of an agent's machine, such as `small`.
     */
    readonly size: pulumi.Output<string | undefined>;
    /**
     * The folder that agents start in.
     */
    readonly workingDir: pulumi.Output<string | undefined>;
    /**
     * Create a AgentConfiguration resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args: AgentConfigurationArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a AgentConfiguration resource.
 */
export interface AgentConfigurationArgs {
    /**
     * How much a Codex agent thinks, such as `medium`. If it is left out, the platform's value stands.
     */
    codexThinking?: pulumi.Input<string | undefined>;
    /**
     * Seconds until an idle agent is deleted. If it is left out, the platform's value stands. Assumed: the platform's specification does not name it.
     */
    idleDeleteSeconds?: pulumi.Input<number | undefined>;
    /**
     * Seconds until an idle agent is stopped. If it is left out, the platform's value stands. Assumed: the platform's specification does not name it.
     */
    idleStopSeconds?: pulumi.Input<number | undefined>;
    /**
     * The image version that agents run in. If it is left out, the platform's value stands.
     */
    imageVersionId?: pulumi.Input<string | undefined>;
    /**
     * Standing instructions for every agent.
     */
    instructions?: pulumi.Input<string | undefined>;
    /**
     * The model to use. If it is left out, the platform's value stands.
     */
    model?: pulumi.Input<string | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * Whose agent runs, such as `codex` or `claude`.
     */
    provider: pulumi.Input<string>;
    /**
     * The size of an agent's machine, such as `small`. If it is left out, the platform's value stands.
     */
    size?: pulumi.Input<string | undefined>;
    /**
     * The folder that agents start in. If it is left out, the platform's value stands.
     */
    workingDir?: pulumi.Input<string | undefined>;
}
