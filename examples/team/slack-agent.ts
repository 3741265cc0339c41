import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";

export interface SlackAgentArgs {
  instructions: pulumi.Input<string>;
  /** The image version that holds the agent's tools. */
  imageVersionId: pulumi.Input<string>;
  botToken: pulumi.Input<string>;
  /** The keys name the rules. */
  readsDatabases: Record<string, agentcloud.Database>;
}

/** An agent that answers in Slack, with a role of its own that reads only what it is given. */
export class SlackAgent extends pulumi.ComponentResource {
  constructor(name: string, args: SlackAgentArgs, options?: pulumi.ComponentResourceOptions) {
    super("team:index:SlackAgent", name, {}, options);
    const inside = { parent: this };

    const agent = new agentcloud.AgentConfiguration(
      `${name}-agent`,
      { provider: "claude", instructions: args.instructions, imageVersionId: args.imageVersionId },
      inside,
    );

    const role = new agentcloud.ProjectRole(`${name}-role`, { description: `What ${name} may do` }, inside);
    const mayRead = { roleId: role.id, permission: "database.read", scope: "resource", resourceType: "database" };
    const rules = Object.entries(args.readsDatabases).map(
      ([key, { databaseId }]) =>
        new agentcloud.ProjectRoleRule(`${name}-read-${key}`, { ...mayRead, resourceId: databaseId }, inside),
    );
    const binding = new agentcloud.ProjectRoleBinding(
      `${name}-binding`,
      { roleId: role.id, subjectType: "agent_configuration", subjectId: agent.id },
      inside,
    );

    // The agent has to have its rights before the first question reaches it.
    new agentcloud.SlackConnection(
      `${name}-slack`,
      { agentConfigurationId: agent.id, botToken: args.botToken },
      { ...inside, dependsOn: [binding, ...rules] },
    );
    this.registerOutputs();
  }
}
