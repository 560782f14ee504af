load_from:
  - python_module:
      module_name: rara_assets.definitions
      location_name: rara
