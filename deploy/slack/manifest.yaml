# Plumbline's Slack app. docs/how-to/slack.md says how to install it.
display_information:
  name: Plumbline
  description: Answers questions about your data, and shows where each figure came from.
features:
  bot_user:
    display_name: plumbline
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - files:write # exports
      # To read the thread that a question is in.
      - channels:history
      - groups:history
      - im:history
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
      # Without these two, a reply in a channel's thread needs a mention.
      - message.channels
      - message.groups
  org_deploy_enabled: false
  token_rotation_enabled: false
