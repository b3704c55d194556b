//! Runs a confirmed question. Its query comes from the context, and only its arguments from the call.

use plumbline_catalog::confirmed::{fill, reading};
use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, ConfirmedBy, ConfirmedCall, Coverage, Error, Period, Receipt};

use crate::Executor;
use crate::grant::Grant;

impl Executor {
    pub async fn confirmed(&self, grant: &Grant, call: &ConfirmedCall) -> Result<Receipt, Error> {
        let (domain, invalid) =
            (&grant.job.domain, |why| Error::new(Code::InvalidMetricQuery, why));
        let mut all = grant.context.domains.get(domain).into_iter().flat_map(|it| &it.confirmed);
        let confirmed = all.find(|it| it.name == call.name);
        let confirmed = confirmed
            .ok_or_else(|| invalid(format!("{domain} has no such confirmed question.")))?;
        let name = confirmed.full_name(domain);
        crate::quarantine::check(grant, std::slice::from_ref(&name))?;
        let mut receipt = match fill(confirmed, call).map_err(invalid)? {
            Call::Metric(query) => self.metric(grant, &query).await?,
            Call::Sql(sql) => self.sql(grant, &sql).await?,
            _ => return Err(invalid("The confirmed question has no query.".to_owned())),
        };
        if let (Some(period), None) = (&call.period, &receipt.compiled) {
            receipt.warnings.extend(receipt.coverage.iter().filter_map(|span| gap(span, period)));
        }
        let (user, day) = (confirmed.confirmed_by.clone(), confirmed.confirmed_on.clone());
        receipt.confirmed =
            Some(ConfirmedBy { name, user, day, reading: reading(confirmed, call) });
        Ok(receipt)
    }
}

/// Hand-written SQL gives zero where there is no data.
fn gap(span: &Coverage, period: &Period) -> Option<String> {
    let (first, last) = (span.first.get(..10)?, span.last.get(..10)?);
    (*period.start > *last || *period.end <= *first).then(|| {
        format!("{} has rows only from {first} to {last}, so a zero may mean no data.", span.table)
    })
}
