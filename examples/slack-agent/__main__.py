# To run it, install the release's wheel: pip install pulumi_agentcloud-*.whl
import pulumi
import pulumi_agentcloud as agentcloud

config = pulumi.Config()

image = agentcloud.Image("image", name="tools", source_type="registry", registry_ref=config.require("imageRef"))

# Waiting for latest_version_id keeps a preview from finding the old version while a new one is on its way.
image_id = pulumi.Output.all(image.image_id, image.latest_version_id).apply(lambda ids: ids[0])
ready = agentcloud.image_versions_by_image_output(image_id=image_id, status="ready", limit=1)
newest = ready.apply(lambda found: found.items[0].image_version_id)

agent = agentcloud.AgentConfiguration(
    "agent",
    name="helper",
    provider="claude",
    image_version_id=newest,
    instructions="Answer in the thread. Use the tools service to look things up.",
)

agentcloud.SlackConnection(
    "slack",
    name="helpdesk",
    agent_configuration_id=agent.id,
    bot_token=config.require_secret("slackBotToken"),
)

agentcloud.Job(
    "digest",
    name="weekly-digest",
    image_version_id=newest,
    command=["bin/digest"],
    input_schema={"type": "object", "properties": {"channel": {"type": "string"}}},
)

# An image cannot be deleted while a service runs it.
tools = agentcloud.Service("tools", name="tools", type="function", opts=pulumi.ResourceOptions(depends_on=[image]))

# To roll back, set rollBackTo to an earlier version's ID.
release = agentcloud.ServiceDeploymentResource(
    "release",
    service_id=tools.id,
    image_version_id=config.get("rollBackTo") or newest,
)

pulumi.export("toolsUrl", tools.service_url)
pulumi.export("deployedVersion", release.image_version_id)
