import * as pulumi from "@pulumi/pulumi";
/**
 * Connects a Slack app to the project.
 *
 * ## Example Usage
 * ```typescript
 * import * as pulumi from "@pulumi/pulumi";
 * import * as agentcloud from "@sl-testing/ac-pulumi";
 *
 * const config = new pulumi.Config();
 * const support = new agentcloud.AgentConfiguration("support", { provider: "claude", instructions: "Never refund." });
 * new agentcloud.SlackConnection("supportChannel", {
 *   agentConfigurationId: support.id,
 *   botToken: config.requireSecret("slackBotToken"),
 * });
 * ```
 *
 * ## Import
 *
 * ```sh
 * pulumi import agentcloud:index:SlackConnection NAME <projectId>/slack_connection/<id>
 * ```
 */
export declare class SlackConnection extends pulumi.CustomResource {
    /**
     * Get an existing SlackConnection resource's state with the given name, ID, and optional extra
     * properties used to qualify the lookup.
     *
     * @param name The _unique_ name of the resulting resource.
     * @param id The _unique_ provider ID of the resource to lookup.
     * @param opts Optional settings to control the behavior of the CustomResource.
     */
    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): SlackConnection;
    /**
     * Returns true if the given object is an instance of SlackConnection.  This is designed to work even
     * when multiple copies of the Pulumi SDK have been loaded into the same process.
     */
    static isInstance(obj: any): obj is SlackConnection;
    /**
     * The configuration of the agents that answer. Assumed: the platform's specification does not name it.
     */
    readonly agentConfigurationId: pulumi.Output<string | undefined>;
    /**
     * The Slack app's bot token. Assumed: the platform's specification does not name it.
     */
    readonly botToken: pulumi.Output<string | undefined>;
    /**
     * Unique within the project. Assumed: the platform's specification does not name it.
     */
    readonly name: pulumi.Output<string>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    readonly projectId: pulumi.Output<string>;
    /**
     * The Slack app's signing secret. Assumed: the platform's specification does not name it.
     */
    readonly signingSecret: pulumi.Output<string | undefined>;
    /**
     * The platform's own ID for it. Assumed: the platform's specification does not name it.
     */
    readonly slackConnectionId: pulumi.Output<string>;
    /**
     * The live status. Assumed: the platform's specification does not name it.
     */
    readonly status: pulumi.Output<string>;
    /**
     * Create a SlackConnection resource with the given unique name, arguments, and options.
     *
     * @param name The _unique_ name of the resource.
     * @param args The arguments to use to populate this resource's properties.
     * @param opts A bag of options that control this resource's behavior.
     */
    constructor(name: string, args?: SlackConnectionArgs, opts?: pulumi.CustomResourceOptions);
}
/**
 * The set of arguments for constructing a SlackConnection resource.
 */
export interface SlackConnectionArgs {
    /**
     * The configuration of the agents that answer. It takes a bare or a canonical ID. Assumed: the platform's specification does not name it.
     */
    agentConfigurationId?: pulumi.Input<string | undefined>;
    /**
     * The Slack app's bot token. It is write-only, so no refresh or import can read it. It is needed to create, and may be left out after an import. Assumed: the platform's specification does not name it.
     */
    botToken?: pulumi.Input<string | undefined>;
    /**
     * Unique within the project. If it is left out, it is made from the resource's logical name. Assumed: the platform's specification does not name it.
     */
    name?: pulumi.Input<string | undefined>;
    /**
     * The project. If it is left out, `agentcloud:projectId` supplies it.
     */
    projectId?: pulumi.Input<string | undefined>;
    /**
     * The Slack app's signing secret. It is write-only, so no refresh or import can read it. Assumed: the platform's specification does not name it.
     */
    signingSecret?: pulumi.Input<string | undefined>;
}
