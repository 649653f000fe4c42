"""The operator's logo, icon and colours, and the manifest that installs the site as an app."""
