-- The agents whose last login is known to have failed.
ALTER TABLE desk ADD COLUMN logged_out TEXT;
