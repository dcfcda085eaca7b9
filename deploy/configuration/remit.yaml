# The settings of the Compose deployment. docs/configuration.md lists them. An edit needs no restart.
profile: balanced
