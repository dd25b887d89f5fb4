relc_component(python DEPENDS base bindings)
foreach(module native values runtime batch environments gym)
  relc_embed(python python_${module} package/${module}.py)
endforeach()
