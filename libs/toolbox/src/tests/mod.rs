mod charts;
mod examples;
mod loading;
mod plans;
