-- A made-up team's tracker. Its last day is Friday 13 March 2026.
CREATE TABLE weeks (name TEXT PRIMARY KEY, monday TEXT NOT NULL, sunday TEXT NOT NULL);
INSERT INTO weeks VALUES ('last', '2026-03-02', '2026-03-08'), ('this', '2026-03-09', '2026-03-15');

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    owner TEXT NOT NULL,
    due TEXT NOT NULL,
    finished TEXT,
    waits_for INTEGER REFERENCES tasks (id)
);
INSERT INTO tasks VALUES
    (101, 'Password reset', 'Ana', '2026-03-03', '2026-03-03', NULL),
    (102, 'Invoice layout', 'Ben', '2026-03-04', '2026-03-05', NULL),
    (103, 'Search index', 'Chen', '2026-03-05', '2026-03-05', NULL),
    (104, 'Cookie banner', 'Ana', '2026-03-06', '2026-03-06', NULL),
    (105, 'Vendor contract', 'Dara', '2026-03-06', NULL, NULL),
    (106, 'Login audit', 'Ana', '2026-03-09', '2026-03-09', NULL),
    (107, 'Refund flow', 'Ben', '2026-03-10', '2026-03-10', NULL),
    (108, 'Dark mode', 'Chen', '2026-03-10', '2026-03-11', NULL),
    (109, 'Backup drill', 'Dara', '2026-03-11', '2026-03-11', NULL),
    (110, 'Signup emails', 'Ana', '2026-03-12', '2026-03-12', NULL),
    (111, 'Price page', 'Chen', '2026-03-13', '2026-03-13', NULL),
    (112, 'Payment gateway', 'Ben', '2026-03-13', NULL, 105),
    (113, 'Checkout tests', 'Chen', '2026-03-13', NULL, 112),
    (114, 'Release notes', 'Ana', '2026-03-18', NULL, NULL),
    (115, 'Tax rules', 'Ben', '2026-03-20', NULL, NULL);

CREATE TABLE timesheets (person TEXT NOT NULL, day TEXT NOT NULL, hours REAL NOT NULL);
INSERT INTO timesheets VALUES
    ('Ana', '2026-03-03', 18), ('Ana', '2026-03-06', 17), ('Ben', '2026-03-05', 29),
    ('Chen', '2026-03-05', 33.5), ('Dara', '2026-03-06', 21),
    ('Ana', '2026-03-10', 16), ('Ana', '2026-03-13', 22), ('Ben', '2026-03-11', 31.5),
    ('Chen', '2026-03-10', 19), ('Chen', '2026-03-13', 21), ('Dara', '2026-03-12', 24);

-- Payroll keeps its own weekly totals.
CREATE TABLE payroll AS
SELECT name AS week, person, SUM(hours) AS hours
FROM timesheets JOIN weeks ON day BETWEEN monday AND sunday
GROUP BY name, person;
