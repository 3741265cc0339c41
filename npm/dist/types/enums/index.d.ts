export declare const ResourceType: {
    readonly Secret: "secret";
    readonly Database: "database";
    readonly Image: "image";
    readonly Machine: "machine";
    readonly AgentConfiguration: "agent_configuration";
    readonly Job: "job";
    readonly Service: "service";
    readonly SlackConnection: "slack_connection";
};
/**
 * Limits the grant to one type of resource.
 */
export type ResourceType = (typeof ResourceType)[keyof typeof ResourceType];
export declare const SubjectType: {
    readonly User: "user";
    readonly AgentConfiguration: "agent_configuration";
    readonly Job: "job";
    readonly Service: "service";
    readonly Public: "public";
};
/**
 * What kind of subject gets the role.
 */
export type SubjectType = (typeof SubjectType)[keyof typeof SubjectType];
