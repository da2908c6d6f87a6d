"""How each picture is drawn, once: as marks that the browser and matplotlib both render."""
