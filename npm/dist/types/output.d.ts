/**
 * One run of an agent.
 */
export interface AgentRun {
    /**
     * The configuration that the agent started from.
     */
    agentConfigurationId: string;
    /**
     * The agent that ran.
     */
    agentId: string;
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The run's ID.
     */
    runId: string;
    /**
     * The run's status.
     */
    status: string;
}
/**
 * One build of an image.
 */
export interface ImageVersion {
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The image that it is a version of.
     */
    imageId: string;
    /**
     * The version's ID.
     */
    imageVersionId: string;
    /**
     * Such as `building`, `ready` or `failed`.
     */
    status: string;
}
/**
 * One run of a job.
 */
export interface JobRun {
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The job that ran.
     */
    jobId: string;
    /**
     * The run's ID.
     */
    runId: string;
    /**
     * The run's status.
     */
    status: string;
}
/**
 * One line of a resource's log.
 */
export interface LogLine {
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The line's ID, where the platform gives lines one.
     */
    logId: string;
    /**
     * The text.
     */
    message: string;
    /**
     * The resource that wrote it.
     */
    resourceId: string;
    /**
     * The type of the resource that wrote it.
     */
    resourceType: string;
    /**
     * When it was written, in RFC 3339.
     */
    timestamp: string;
}
/**
 * A message to or from an agent.
 */
export interface Message {
    /**
     * The agent that it belongs to.
     */
    agentId: string;
    /**
     * The text.
     */
    content: string;
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The message's ID.
     */
    messageId: string;
    /**
     * Who wrote it, such as `user` or `assistant`.
     */
    role: string;
    /**
     * The run that it belongs to.
     */
    runId: string;
}
/**
 * Something that a rule can grant.
 */
export interface Permission {
    /**
     * What it allows.
     */
    description: string;
    /**
     * What a rule's `permission` takes.
     */
    name: string;
    /**
     * The type of resource that it is about.
     */
    resourceType: string;
}
/**
 * One deployment of a service.
 */
export interface ServiceDeployment {
    /**
     * When it was made, in RFC 3339.
     */
    createdAt: string;
    /**
     * The deployment's ID.
     */
    deploymentId: string;
    /**
     * The image version that it deployed.
     */
    imageVersionId: string;
    /**
     * The service that it deployed to.
     */
    serviceId: string;
    /**
     * Such as `healthy`, `failed` or `superseded`.
     */
    status: string;
}
