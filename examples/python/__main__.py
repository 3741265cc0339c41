# `cargo generate` writes this file from ../all-resources/Pulumi.yaml.
# To run it, install the release's wheel: pip install pulumi_agentcloud-*.whl
import pulumi
import pulumi_agentcloud as agentcloud

config = pulumi.Config()

orders = agentcloud.Database(
    "orders",
    name="orders",
    opts=pulumi.ResourceOptions(protect=True),
)

agentcloud.Secret(
    "paymentSecret",
    key="PAYMENT_KEY",
    value=config.require_secret("paymentKey"),
)

image = agentcloud.Image(
    "image",
    context_path=".",
    dockerfile_path="Dockerfile",
    name="shop",
    source_type="dockerfile",
    triggers={"commit": config.get("commit", "first")},
)

web = agentcloud.Service(
    "web",
    healthcheck_path="/health",
    name="web",
    port=3000,
    type="web",
    opts=pulumi.ResourceOptions(depends_on=[image]),
)

agentcloud.ServiceDeploymentResource(
    "release",
    image_version_id=image.latest_version_id,
    service_id=web.id,
)

web_role = agentcloud.ProjectRole(
    "webRole",
    description="What the web service may do",
    name="web",
)

agentcloud.ProjectRoleRule(
    "writeOrders",
    permission="database.write",
    resource_id=orders.id,
    resource_type="database",
    role_id=web_role.id,
    scope="resource",
)

agentcloud.ProjectRoleBinding(
    "webBinding",
    role_id=web_role.id,
    subject_id=web.id,
    subject_type="service",
)

agentcloud.Job(
    "nightlyReport",
    command=["bin/report", "--since", "yesterday"],
    image_version_id=image.latest_version_id,
    name="nightly-report",
    timeout_seconds=900,
)

agentcloud.Machine(
    "workbench",
    image_version_id=image.latest_version_id,
    name="workbench",
    size="medium",
)

support = agentcloud.AgentConfiguration(
    "support",
    image_version_id=image.latest_version_id,
    instructions="Answer questions about orders. Never issue a refund.",
    name="support",
    provider="claude",
)

agentcloud.SlackConnection(
    "supportChannel",
    agent_configuration_id=support.id,
    bot_token=config.require_secret("slackBotToken"),
    name="support",
    signing_secret=config.require_secret("slackSigningSecret"),
)

pulumi.export("url", web.service_url)
