import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";

export interface WebServiceArgs {
  /** The image to run, in a registry. */
  imageRef: pulumi.Input<string>;
  /** An earlier version's ID, to run in place of the newest. */
  rollBackTo?: pulumi.Input<string>;
  memoryMb?: pulumi.Input<number>;
  /** A new value of any of these deploys the service again. The keys name the rules. */
  readsSecrets: Record<string, agentcloud.Secret>;
  writesDatabases: Record<string, agentcloud.Database>;
}

/** A web service that runs one image, with a role that reaches only what it is given. */
export class WebService extends pulumi.ComponentResource {
  readonly url: pulumi.Output<string>;
  readonly version: pulumi.Output<string>;
  /** The reference of the image that runs. It is not set while `rollBackTo` holds that image back. */
  readonly runningRef: pulumi.Output<string | undefined>;

  constructor(name: string, args: WebServiceArgs, options?: pulumi.ComponentResourceOptions) {
    super("team:index:WebService", name, {}, options);
    const inside = { parent: this };

    const image = new agentcloud.Image(`${name}-image`, { sourceType: "registry", registryRef: args.imageRef }, inside);
    // An image cannot be deleted while a service runs it.
    const service = new agentcloud.Service(
      name,
      { type: "web", port: 3000, memoryMb: args.memoryMb, healthcheckPath: "/health" },
      { ...inside, dependsOn: image },
    );

    const role = new agentcloud.ProjectRole(`${name}-role`, { description: `What ${name} may do` }, inside);
    const allow = (resourceType: string, verb: string, key: string, resourceId: pulumi.Input<string>) =>
      new agentcloud.ProjectRoleRule(
        `${name}-${verb}-${key}`,
        { roleId: role.id, permission: `${resourceType}.${verb}`, scope: "resource", resourceType, resourceId },
        inside,
      );
    const rules = [
      ...Object.entries(args.readsSecrets).map(([key, { id }]) => allow("secret", "read", key, id)),
      ...Object.entries(args.writesDatabases).map(([key, { databaseId }]) =>
        allow("database", "write", key, databaseId),
      ),
    ];
    const binding = new agentcloud.ProjectRoleBinding(
      `${name}-binding`,
      { roleId: role.id, subjectType: "service", subjectId: service.id },
      inside,
    );

    const triggers = Object.fromEntries(Object.entries(args.readsSecrets).map(([key, secret]) => [key, secret.value]));
    // The service has to have its rights before it can become healthy.
    const release = new agentcloud.ServiceDeploymentResource(
      `${name}-release`,
      { serviceId: service.id, imageVersionId: args.rollBackTo ?? image.latestVersionId, triggers },
      { ...inside, dependsOn: [binding, ...rules] },
    );

    this.url = release.serviceUrl;
    this.version = release.imageVersionId;
    this.runningRef = pulumi.all([this.version, image.latestVersionId, args.imageRef]).apply(([runs, newest, ref]) => {
      return runs === newest ? ref : undefined;
    });
    // A preview cannot tell a new version's ID, so this may show only in the update.
    pulumi.all([args.rollBackTo, image.latestVersionId, args.imageRef]).apply(([pinned, newest, ref]) => {
      if (pinned && pinned !== newest) pulumi.log.warn(`rollBackTo keeps ${pinned}, so ${ref} does not run`, this);
    });
    this.registerOutputs({ url: this.url, version: this.version });
  }
}
