<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.patchlab.PatchLab</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>PatchLab</name>
  <summary>See dictionary learning, and denoise with it</summary>
  <description>
    <p>
      PatchLab cuts an image into small patches, learns a dictionary of atoms from them and shows the atoms forming.
      It removes noise from photographs and micrographs without settings or a GPU.
    </p>
  </description>
  <launchable type="desktop-id">patchlab.desktop</launchable>
  <provides>
    <binary>patchlab</binary>
    <binary>patchlab-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
