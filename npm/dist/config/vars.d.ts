/**
 * The API's base URL. If it is left out, `AC_API_URL` supplies it.
 */
export declare const apiUrl: string | undefined;
/**
 * Accepted because `agentcloud-infra init` sets it. It has no effect.
 */
export declare const environment: string | undefined;
/**
 * The project of every resource and function that names none.
 */
export declare const projectId: string | undefined;
