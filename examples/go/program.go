package main

import (
	"example.com/pulumi-agentcloud/sdk/go/agentcloud"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	orders, err := agentcloud.NewDatabase(ctx, "orders", &agentcloud.DatabaseArgs{
		Name: pulumi.String("orders"),
	}, pulumi.Protect(true))
	if err != nil {
		return err
	}
	image, err := agentcloud.NewImage(ctx, "shop", &agentcloud.ImageArgs{
		SourceType:     pulumi.String("dockerfile"),
		DockerfilePath: pulumi.String("Dockerfile"),
	})
	if err != nil {
		return err
	}
	web, err := agentcloud.NewService(ctx, "web", &agentcloud.ServiceArgs{
		Type: pulumi.String("web"),
		Port: pulumi.Int(3000),
	}, pulumi.DependsOn([]pulumi.Resource{image}))
	if err != nil {
		return err
	}
	ctx.Export("url", web.ServiceUrl)
	_, err = agentcloud.NewServiceDeploymentResource(ctx, "release", &agentcloud.ServiceDeploymentResourceArgs{
		ServiceId:      web.ID(),
		ImageVersionId: image.LatestVersionId,
	})
	if err != nil {
		return err
	}

	role, err := agentcloud.NewProjectRole(ctx, "webRole", nil)
	if err != nil {
		return err
	}
	_, err = agentcloud.NewProjectRoleRule(ctx, "writeOrders", &agentcloud.ProjectRoleRuleArgs{
		RoleId:       role.ID(),
		Permission:   pulumi.String("database.write"),
		Scope:        pulumi.String("resource"),
		ResourceType: agentcloud.ResourceTypeDatabase,
		ResourceId:   orders.ID(),
	})
	if err != nil {
		return err
	}
	_, err = agentcloud.NewProjectRoleBinding(ctx, "webBinding", &agentcloud.ProjectRoleBindingArgs{
		RoleId:      role.ID(),
		SubjectType: pulumi.String("service"),
		SubjectId:   web.ID(),
	})
	return err
}
