import pulumi
import pulumi_agentcloud as agentcloud

# To ship, name another image here, and apply.
image = agentcloud.Image("image", name="web", source_type="registry", registry_ref="nginx:stable")

# An image cannot be deleted while a service runs it.
web = agentcloud.Service("web", name="web", type="web", port=80, opts=pulumi.ResourceOptions(depends_on=[image]))

release = agentcloud.ServiceDeploymentResource("release", service_id=web.id, image_version_id=image.latest_version_id)

pulumi.export("url", release.service_url)
