mod examples;
mod loading;
mod plans;
