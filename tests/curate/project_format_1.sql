-- A project as format 1 holds it. Every later version must open it, so never change this file.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE drafts (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  author TEXT NOT NULL,
  body TEXT NOT NULL);
CREATE TABLE history (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,  -- 'video' or 'item'.
  record INTEGER NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  body TEXT NOT NULL);
INSERT INTO "history" VALUES(1,'video',1,'2027-01-04T19:05:44Z','{"action":"collected","annotation":{"answer":"","confusing":"","options":[],"question":"","right_option":0,"span":null,"steps":[],"type":"finding"},"by":{"is_model":true,"name":"vidask"},"note":"","revision":1}');
INSERT INTO "history" VALUES(2,'video',1,'2027-01-04T19:05:44Z','{"action":"kept","annotation":{"answer":"","confusing":"","options":[],"question":"","right_option":0,"span":null,"steps":[],"type":"finding"},"by":{"is_model":false,"name":"Ana"},"note":"by writing a question","revision":2}');
INSERT INTO "history" VALUES(3,'item',1,'2027-01-04T19:05:44Z','{"action":"written","annotation":{"answer":"Blue","confusing":"Green","options":["Red","Blue","Green","Grey"],"question":"What colour is the second car?","right_option":1,"span":{"end":3.0,"start":1.0},"steps":["Which is second?"],"type":"finding"},"by":{"is_model":false,"name":"Ana"},"note":"","revision":1}');
INSERT INTO "history" VALUES(4,'item',1,'2027-01-04T19:05:44Z','{"action":"accepted","annotation":{"answer":"Blue","confusing":"Green","options":["Red","Blue","Green","Grey"],"question":"What colour is the second car?","right_option":1,"span":{"end":3.0,"start":1.0},"steps":["Which is second?"],"type":"finding"},"by":{"is_model":false,"name":"Bo"},"note":"","revision":2}');
CREATE TABLE items (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  revision INTEGER NOT NULL,
  video INTEGER NOT NULL REFERENCES videos,
  origin TEXT NOT NULL,  -- A hash of the annotation that it began as.
  body TEXT NOT NULL DEFAULT '',
  state INTEGER NOT NULL DEFAULT 0,
  type INTEGER NOT NULL DEFAULT 0,
  is_checked INTEGER NOT NULL DEFAULT 0,
  is_flagged INTEGER NOT NULL DEFAULT 0,
  is_model_labelled INTEGER NOT NULL DEFAULT 0,
  right_option INTEGER NOT NULL DEFAULT -1);
INSERT INTO "items" VALUES(1,2,1,'737e530e7a6d9166866a4bd886850c70','{"answer":{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Blue"},"confusing":{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Green"},"flags":[],"is_checked":false,"options":[{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Red"},{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Blue"},{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Green"},{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Grey"}],"options_are_stale":false,"proposals":[{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Red"},{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Grey"}],"question":{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"What colour is the second car?"},"right_option":1,"span":{"end":3.0,"start":1.0},"steps":[{"by":{"is_model":false,"name":"Ana"},"reworded_by":null,"text":"Which is second?"}],"type":"finding","verdict":{"by":"Bo","decision":"accepted","note":""}}',2,0,0,0,0,1);
CREATE TABLE videos (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  revision INTEGER NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  path TEXT NOT NULL,
  relative_path TEXT NOT NULL,  -- From the project's folder.
  bytes INTEGER NOT NULL,
  body TEXT NOT NULL,
  state INTEGER NOT NULL,
  is_checked INTEGER NOT NULL);
INSERT INTO "videos" VALUES(1,2,'1ad3674917a1509c478169202de5f019','/videos/spot.mp4','../spot.mp4',515198,'{"category":"Cars","complexity":null,"duration":6.166666666333334,"flags":[],"height":480,"is_checked":false,"url":"","verdict":{"by":"Ana","decision":"accepted","note":""},"width":640}',1,0);
CREATE INDEX items_by_video ON items (video, state, type, is_checked, is_flagged, is_model_labelled, right_option);
CREATE INDEX history_by_record ON history (kind, record);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('videos',1);
INSERT INTO "sqlite_sequence" VALUES('items',1);
COMMIT;
