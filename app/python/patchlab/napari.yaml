name: patchlab
display_name: PatchLab
contributions:
  commands:
    - id: patchlab.widget
      title: Denoise
      python_name: patchlab._napari:DenoiseWidget
  widgets:
    - command: patchlab.widget
      display_name: Denoise
