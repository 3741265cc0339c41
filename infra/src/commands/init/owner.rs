//! Determines a stack's owner on a Pulumi service, where a bare stack name means a different stack for each user.

use anyhow::{Result, bail};

use crate::printing::console::listed;
use crate::running::pulumi::Pulumi;
use crate::running::stack_names::{owner_of, short_name};

/// Returns whether the stack exists. If it does and no owner was given, this adds the owner to `pulumi.stack`.
pub async fn settle(pulumi: &mut Pulumi<'_>) -> Result<bool> {
    let listing = pulumi.stacks_by_full_name().await?;
    let owners: Vec<&str> = listing.namesakes(&pulumi.stack).filter_map(owner_of).collect();
    if let Some(wanted) = owner_of(&pulumi.stack) {
        return Ok(owners.iter().any(|owner| owner.eq_ignore_ascii_case(wanted)));
    }
    let name = short_name(&pulumi.stack);
    pulumi.stack = match owners[..] {
        [] => return Ok(false),
        [owner] => format!("{owner}/{name}"),
        _ => bail!(
            "{} each have a stack {name} on the Pulumi service\nhint: name the team's with --stack OWNER/{name}",
            listed(&owners, "and")
        ),
    };
    Ok(true)
}
