BEGIN READ ONLY;
SET LOCAL statement_timeout = {milliseconds};
SET LOCAL search_path = {schema};
-- The guard reads strings this way.
SET LOCAL standard_conforming_strings = on;
SET LOCAL DateStyle = ISO;
SET LOCAL extra_float_digits = 3;
