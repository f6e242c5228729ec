-- A study as the first format stored it. Every later version must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
  participant INTEGER NOT NULL REFERENCES participants, question INTEGER NOT NULL REFERENCES questions,
  number INTEGER NOT NULL, choice INTEGER NOT NULL, text TEXT NOT NULL, time REAL NOT NULL, seconds REAL NOT NULL,
  lot TEXT NOT NULL,
  PRIMARY KEY (participant, question), UNIQUE (participant, number));
INSERT INTO "answers" VALUES(1,0,1,1,'',1799090561.0724247,0.39935588836669922,'7318e22f0f5a856b10c3fd15548b52b3');
INSERT INTO "answers" VALUES(1,1,2,3,'',1799090562.4458311,1.3734064102172852,'f456b16372894eb5738fc506cac9d48b');
CREATE TABLE participants (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, key TEXT NOT NULL UNIQUE);
INSERT INTO "participants" VALUES(1,'Ana','00000000000000000000000000000000');
CREATE TABLE questions (id INTEGER PRIMARY KEY, video INTEGER NOT NULL REFERENCES videos, item TEXT NOT NULL);
INSERT INTO "questions" VALUES(0,0,'{"answer":1,"id":"1","options":["Red","Green","Blue","White"],"question":"Is <img src=x onerror=alert(1)> in place 1?","references":[],"spans":[],"types":["finding"],"video":"/videos/spot.mp4"}');
INSERT INTO "questions" VALUES(1,0,'{"answer":2,"id":"2","options":["Red","Green","Blue","White"],"question":"Which colour comes in place 2?","references":[],"spans":[],"types":["summary"],"video":"/videos/spot.mp4"}');
CREATE TABLE study (
  version TEXT NOT NULL, started TEXT NOT NULL, name TEXT NOT NULL, format TEXT NOT NULL, hash TEXT NOT NULL,
  sample INTEGER NOT NULL, seed INTEGER NOT NULL, videos_each INTEGER NOT NULL);
INSERT INTO "study" VALUES('0.1.0','2027-01-04T19:22:19Z','project','questions','ebf6ae58054288dc0a7a8d3d443a3180',0,0,0);
CREATE TABLE videos (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, relative_path TEXT NOT NULL, bytes INTEGER NOT NULL,
  duration REAL NOT NULL, shown_from REAL NOT NULL, shown_to REAL NOT NULL, has_sound INTEGER NOT NULL);
INSERT INTO "videos" VALUES(0,'/videos/spot.mp4','../../../videos/spot.mp4',99869,9.0,0.0,9.0,1);
CREATE TABLE viewings (
  participant INTEGER NOT NULL REFERENCES participants, video INTEGER NOT NULL REFERENCES videos,
  stage INTEGER NOT NULL DEFAULT 0, starts INTEGER NOT NULL DEFAULT 0, has_fault INTEGER NOT NULL DEFAULT 0,
  position REAL NOT NULL, moved REAL NOT NULL DEFAULT 0,
  next_picture INTEGER NOT NULL DEFAULT 0, next_sound INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (participant, video));
INSERT INTO "viewings" VALUES(1,0,3,2,0,9.0,1799090562.4458311,3,3);
CREATE INDEX viewings_by_video ON viewings (video, stage);
CREATE INDEX answers_by_question ON answers (question, lot);
COMMIT;
