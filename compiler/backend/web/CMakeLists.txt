relc_component(web DEPENDS base)
relc_embed(web theme_css theme.css)
