"""Tables, figures and animations that leave the site."""
