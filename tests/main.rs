//! End-to-end tests: the `plumbline` program, in real processes, on real servers. Only the model is
//! scripted, over HTTP.

#![allow(clippy::unwrap_used)]

mod access;
mod analysis;
mod bench;
mod boards;
mod chaos;
mod checking;
mod clients;
mod conversations;
mod demo;
mod deploy;
mod drafts;
mod drift;
mod evaluation;
mod feedback;
mod guard;
mod harness;
mod identity;
mod lifecycle;
mod manual;
mod marketplace;
mod metric_queries;
mod model_loop;
mod model_settings;
mod observability;
mod onboarding;
mod ops;
mod page;
mod prompts;
mod proposals;
mod real_data;
mod real_metricflow;
mod resolved;
mod saved;
mod serving;
mod slack;
mod sources;
mod stored;
mod subscriptions;
mod usage;
mod verdicts;
mod warehouses;
mod wording;
