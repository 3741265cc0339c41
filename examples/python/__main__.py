# To run it, install the release's wheel: pip install pulumi_agentcloud-*.whl
import pulumi
import pulumi_agentcloud as agentcloud

config = pulumi.Config()

orders = agentcloud.Database("orders", name="orders", opts=pulumi.ResourceOptions(protect=True))
agentcloud.Secret("paymentKey", key="PAYMENT_KEY", value=config.require_secret("paymentKey"))

image = agentcloud.Image("shop", source_type="dockerfile", dockerfile_path="Dockerfile")
web = agentcloud.Service("web", type="web", port=3000, opts=pulumi.ResourceOptions(depends_on=[image]))
agentcloud.ServiceDeploymentResource("release", service_id=web.id, image_version_id=image.latest_version_id)

role = agentcloud.ProjectRole("webRole", description="What the web service may do")
agentcloud.ProjectRoleRule(
    "writeOrders",
    role_id=role.id,
    permission="database.write",
    scope="resource",
    resource_type=agentcloud.ResourceType.DATABASE,
    resource_id=orders.id,
)
agentcloud.ProjectRoleBinding("webBinding", role_id=role.id, subject_type="service", subject_id=web.id)

agentcloud.Machine("workbench", size="medium")
agentcloud.Job("report", image_version_id=image.latest_version_id, command=["bin/report"], timeout_seconds=900)
support = agentcloud.AgentConfiguration("support", provider="claude", instructions="Never refund.")
agentcloud.SlackConnection(
    "supportChannel",
    agent_configuration_id=support.id,
    bot_token=config.require_secret("slackBotToken"),
)

pulumi.export("url", web.service_url)
