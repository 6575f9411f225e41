BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE authors (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	network TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	pseudonym TEXT NOT NULL, 
	birth_date DATE, 
	gender TEXT, 
	lang TEXT, 
	withdrawn BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_authors PRIMARY KEY (id), 
	CONSTRAINT fk_authors_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_authors_pseudonym UNIQUE (pseudonym)
);
INSERT INTO "authors" VALUES(1,1,'forumfree','1002','ad7d5f5d42dcab7d4','1985-06-15',NULL,NULL,0);
CREATE TABLE crawl_forums (
	forum_id INTEGER NOT NULL, 
	crawl_id INTEGER NOT NULL, 
	network TEXT, 
	route TEXT NOT NULL, 
	ended TEXT, 
	CONSTRAINT pk_crawl_forums PRIMARY KEY (forum_id), 
	CONSTRAINT fk_crawl_forums_crawl_id FOREIGN KEY(crawl_id) REFERENCES crawls (id) ON DELETE CASCADE, 
	CONSTRAINT fk_crawl_forums_forum_id FOREIGN KEY(forum_id) REFERENCES forums (id) ON DELETE CASCADE
);
INSERT INTO "crawl_forums" VALUES(1,1,'forumfree','members',NULL);
CREATE TABLE crawls (
	id INTEGER NOT NULL, 
	options JSON NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	CONSTRAINT pk_crawls PRIMARY KEY (id)
);
INSERT INTO "crawls" VALUES(1,'{"forums": ["http://f0.localhost/"], "directory": null, "top": 200, "route": "auto", "min_words": 20, "min_age": 18, "words_per_author": null, "recheck_days": 90, "seed": 0, "selectors": null}','2027-01-04 12:29:40.907026',NULL);
CREATE TABLE drops (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	age_min SMALLINT, 
	age_max SMALLINT, 
	gender TEXT, 
	posts BIGINT NOT NULL, 
	CONSTRAINT pk_drops PRIMARY KEY (id), 
	CONSTRAINT fk_drops_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "drops" VALUES(1,1,'too_short',34,34,NULL,13);
CREATE TABLE forgotten (
	pseudonym TEXT NOT NULL, 
	CONSTRAINT pk_forgotten PRIMARY KEY (pseudonym)
);
CREATE TABLE forums (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	address TEXT NOT NULL, 
	name TEXT, 
	description TEXT, 
	topic TEXT, 
	decided_by TEXT, 
	confidence FLOAT, 
	runner_up TEXT, 
	evidence JSON, 
	CONSTRAINT pk_forums PRIMARY KEY (id), 
	CONSTRAINT fk_forums_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_forums_source_id UNIQUE (source_id, address)
);
INSERT INTO "forums" VALUES(1,1,'http://f0.localhost/','Forum 0',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE frontier (
	listing BIGINT NOT NULL, 
	start INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	forum_id INTEGER, 
	crawl_id INTEGER NOT NULL, 
	item BIGINT, 
	pseudonym TEXT, 
	size INTEGER, 
	step INTEGER, 
	promised BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	stage SMALLINT NOT NULL, 
	depth INTEGER NOT NULL, 
	lot INTEGER, 
	attempts SMALLINT NOT NULL, 
	tries_left SMALLINT, 
	error TEXT, 
	fingerprint BIGINT, 
	CONSTRAINT pk_frontier PRIMARY KEY (listing, start), 
	CONSTRAINT fk_frontier_forum_id FOREIGN KEY(forum_id) REFERENCES forums (id) ON DELETE CASCADE
);
INSERT INTO "frontier" VALUES(1352883898860690295,0,'member list',1,1,NULL,NULL,NULL,NULL,1,'done',0,0,NULL,0,NULL,NULL,5075432208201519505);
INSERT INTO "frontier" VALUES(-8660394260077153351,0,'index',1,1,NULL,NULL,NULL,NULL,0,'done',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "frontier" VALUES(7300029616905465330,0,'member''s posts',1,1,NULL,'ad7d5f5d42dcab7d4',20,15,1,'done',2,0,NULL,0,NULL,NULL,77519875043436947);
INSERT INTO "frontier" VALUES(5247371278672793445,0,'member''s posts',1,1,1003,'a4fbfdfcb0a1356c0',1,15,1,'waiting',2,0,1020623481,0,NULL,NULL,NULL);
INSERT INTO "frontier" VALUES(7300029616905465330,15,'member''s posts',1,1,1002,'ad7d5f5d42dcab7d4',20,15,1,'waiting',2,0,-498710691,0,NULL,NULL,NULL);
CREATE TABLE labels (
	id INTEGER NOT NULL, 
	author_id INTEGER NOT NULL, 
	post_id INTEGER, 
	task TEXT NOT NULL, 
	value BOOLEAN NOT NULL, 
	given_by TEXT NOT NULL, 
	purpose TEXT, 
	CONSTRAINT pk_labels PRIMARY KEY (id), 
	CONSTRAINT fk_labels_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE, 
	CONSTRAINT fk_labels_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
CREATE TABLE nicknames (
	digest BIGINT NOT NULL, 
	anchor_digest BIGINT NOT NULL, 
	anchor_index INTEGER NOT NULL, 
	length INTEGER NOT NULL, 
	CONSTRAINT pk_nicknames PRIMARY KEY (digest)
);
INSERT INTO "nicknames" VALUES(-8569024010468084609,-8569024010468084609,0,1);
INSERT INTO "nicknames" VALUES(-1840922485115021307,-1840922485115021307,0,1);
INSERT INTO "nicknames" VALUES(3997592009255011460,3997592009255011460,0,1);
CREATE TABLE posts (
	id INTEGER NOT NULL, 
	author_id INTEGER NOT NULL, 
	forum_id INTEGER, 
	platform_id BIGINT, 
	thread_id BIGINT, 
	position INTEGER, 
	posted_at DATETIME, 
	age_min SMALLINT, 
	age_max SMALLINT, 
	lang TEXT, 
	words INTEGER NOT NULL, 
	text_hash BIGINT NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT pk_posts PRIMARY KEY (id), 
	CONSTRAINT fk_posts_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE, 
	CONSTRAINT fk_posts_forum_id FOREIGN KEY(forum_id) REFERENCES forums (id) ON DELETE CASCADE
);
INSERT INTO "posts" VALUES(1,1,1,21,1004,NULL,'2020-01-02 06:30:05.000000',34,34,'it',20,6252652058363101206,'Mia sorella voleva lavare la macchina domenica, ma ho speso il doppio. Onestamente la centralina fa la differenza e mi');
INSERT INTO "posts" VALUES(2,1,1,19,1001,NULL,'2020-01-02 04:30:05.000000',34,34,'it',20,797374690957142115,'Tra la centralina e la frizione non saprei scegliere, senza esagerare. Qualcuno sa se la berlina costa troppo anche alla');
CREATE TABLE predictions (
	id INTEGER NOT NULL, 
	author_id INTEGER NOT NULL, 
	post_id INTEGER, 
	task TEXT NOT NULL, 
	score FLOAT NOT NULL, 
	model TEXT NOT NULL, 
	CONSTRAINT pk_predictions PRIMARY KEY (id), 
	CONSTRAINT fk_predictions_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE, 
	CONSTRAINT fk_predictions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
CREATE TABLE profiles (
	pseudonym TEXT NOT NULL, 
	read_at DATETIME NOT NULL, 
	refusal TEXT, 
	CONSTRAINT pk_profiles PRIMARY KEY (pseudonym)
);
INSERT INTO "profiles" VALUES('aa3d41eb41225cb64','2027-01-04 12:29:41.290214','no_birth_date');
INSERT INTO "profiles" VALUES('ad7d5f5d42dcab7d4','2027-01-04 12:29:41.329972',NULL);
CREATE TABLE release_authors (
	release_id INTEGER NOT NULL, 
	author_id INTEGER NOT NULL, 
	CONSTRAINT fk_release_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE, 
	CONSTRAINT fk_release_authors_release_id FOREIGN KEY(release_id) REFERENCES releases (id) ON DELETE CASCADE
);
CREATE TABLE releases (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	path TEXT NOT NULL, 
	made_at DATETIME NOT NULL, 
	CONSTRAINT pk_releases PRIMARY KEY (id)
);
CREATE TABLE seen_posts (
	digest BIGINT NOT NULL, 
	author_id INTEGER, 
	CONSTRAINT pk_seen_posts PRIMARY KEY (digest), 
	CONSTRAINT fk_seen_posts_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "seen_posts" VALUES(-8991880021456271907,1);
INSERT INTO "seen_posts" VALUES(-8439551087208514713,1);
INSERT INTO "seen_posts" VALUES(-7658755348764902249,1);
INSERT INTO "seen_posts" VALUES(-7640702399299159382,1);
INSERT INTO "seen_posts" VALUES(-5575556082013953998,1);
INSERT INTO "seen_posts" VALUES(-4913402919084625713,1);
INSERT INTO "seen_posts" VALUES(-3248105437870623483,1);
INSERT INTO "seen_posts" VALUES(-2608868753341515057,1);
INSERT INTO "seen_posts" VALUES(-2484129739031554419,1);
INSERT INTO "seen_posts" VALUES(-2475895054471723954,1);
INSERT INTO "seen_posts" VALUES(3457358367674994348,1);
INSERT INTO "seen_posts" VALUES(3488768591323240166,1);
INSERT INTO "seen_posts" VALUES(3799934462192976915,1);
INSERT INTO "seen_posts" VALUES(4485436579081803974,1);
INSERT INTO "seen_posts" VALUES(6426876215913376524,1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('secret','e347e2690e0309fec82772d8b17238b9f00e7df5e642552575704713403b68c6');
CREATE TABLE sources (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_sources PRIMARY KEY (id), 
	CONSTRAINT uq_sources_name UNIQUE (name)
);
INSERT INTO "sources" VALUES(1,'crawl');
CREATE TABLE threads (
	id INTEGER NOT NULL, 
	forum_id INTEGER NOT NULL, 
	platform_id BIGINT NOT NULL, 
	title TEXT, 
	section TEXT, 
	CONSTRAINT pk_threads PRIMARY KEY (id), 
	CONSTRAINT fk_threads_forum_id FOREIGN KEY(forum_id) REFERENCES forums (id) ON DELETE CASCADE, 
	CONSTRAINT uq_threads_forum_id UNIQUE (forum_id, platform_id)
);
INSERT INTO "threads" VALUES(1,1,1004,'Mi presento','Generale');
INSERT INTO "threads" VALUES(2,1,1001,'Una discussione','Generale');
CREATE INDEX ix_authors_source_id ON authors (source_id);
CREATE INDEX ix_posts_cell ON posts (author_id, forum_id, age_min, age_max, lang, words, text_hash);
CREATE INDEX ix_posts_identity ON posts (author_id, position, text_hash);
CREATE UNIQUE INDEX ix_posts_platform_id ON posts (forum_id, platform_id) WHERE platform_id IS NOT NULL;
CREATE INDEX ix_release_authors_author_id ON release_authors (author_id);
CREATE INDEX ix_labels_author_id ON labels (author_id);
CREATE INDEX ix_labels_post_id ON labels (post_id);
CREATE INDEX ix_predictions_author_id ON predictions (author_id);
CREATE INDEX ix_predictions_post_id ON predictions (post_id);
CREATE INDEX ix_frontier_fingerprint ON frontier (listing, fingerprint);
CREATE INDEX ix_frontier_forum ON frontier (forum_id, state);
CREATE INDEX ix_frontier_order ON frontier (state, stage, depth, lot);
CREATE INDEX ix_frontier_pseudonym ON frontier (pseudonym);
CREATE INDEX ix_seen_posts_author_id ON seen_posts (author_id);
COMMIT;
