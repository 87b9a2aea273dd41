"""Whether two entries differ in ink colour, and a picture of which one each stroke resembles."""
