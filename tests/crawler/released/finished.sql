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
INSERT INTO "authors" VALUES(1,1,'forumfree','1002','a625c21cffce33e08','1985-06-15',NULL,NULL,0);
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
INSERT INTO "crawl_forums" VALUES(1,1,'forumfree','threads',NULL);
CREATE TABLE crawls (
	id INTEGER NOT NULL, 
	options JSON NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	CONSTRAINT pk_crawls PRIMARY KEY (id)
);
INSERT INTO "crawls" VALUES(1,'{"forums": ["http://f0.localhost/"], "directory": null, "top": 200, "route": "threads", "min_words": 20, "min_age": 18, "words_per_author": null, "recheck_days": 90, "seed": 0, "selectors": null}','2027-01-04 12:29:49.873518','2027-01-04 12:29:50.451864');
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
INSERT INTO "drops" VALUES(1,1,'too_short',34,34,NULL,16);
INSERT INTO "drops" VALUES(2,1,'no_birth_date',NULL,NULL,NULL,1);
INSERT INTO "drops" VALUES(3,1,'forgotten',NULL,NULL,NULL,1);
CREATE TABLE forgotten (
	pseudonym TEXT NOT NULL, 
	CONSTRAINT pk_forgotten PRIMARY KEY (pseudonym)
);
INSERT INTO "forgotten" VALUES('aaa2500f0589a38a8');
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
INSERT INTO "frontier" VALUES(3919303229469339739,0,'index',1,1,NULL,NULL,NULL,NULL,1,'done',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "frontier" VALUES(8015835948997062134,0,'section',1,1,NULL,NULL,NULL,NULL,1,'done',0,0,NULL,0,NULL,NULL,8386224462416396394);
INSERT INTO "frontier" VALUES(3433228160740360072,0,'thread',1,1,NULL,NULL,20,15,1,'done',2,0,NULL,0,NULL,NULL,8304959072850264877);
INSERT INTO "frontier" VALUES(3694790337180122350,0,'thread',1,1,NULL,NULL,2,15,1,'done',2,0,NULL,0,NULL,NULL,-8953664103922529909);
INSERT INTO "frontier" VALUES(3433228160740360072,15,'thread',1,1,NULL,NULL,20,15,1,'done',2,0,NULL,0,NULL,NULL,-3473329741036071843);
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
INSERT INTO "nicknames" VALUES(8393216482436246101,8393216482436246101,0,1);
INSERT INTO "nicknames" VALUES(212309296960184224,212309296960184224,0,1);
INSERT INTO "nicknames" VALUES(-6216206738402090870,-6216206738402090870,0,1);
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
INSERT INTO "posts" VALUES(1,1,1,1,1001,NULL,'2020-01-01 10:30:05.000000',34,34,'it',20,-5070266036738369082,'Se riesco ad avere la frizione provo ad andare avanti senza fretta, ne vale la pena! Se riesco ad avere');
INSERT INTO "posts" VALUES(2,1,1,2,1001,NULL,'2020-01-01 11:30:05.000000',34,34,'it',20,2167524364269887983,'In pratica ieri sera ho dovuto montare le gomme, mentre la frizione delude un po''. Il negoziante mi ha mostrato');
INSERT INTO "posts" VALUES(4,1,1,21,1004,NULL,'2020-01-02 06:30:05.000000',34,34,'it',20,6252652058363101206,'Mia sorella voleva lavare la macchina domenica, ma ho speso il doppio. Onestamente la centralina fa la differenza e mi');
INSERT INTO "posts" VALUES(5,1,1,19,1001,NULL,'2020-01-02 04:30:05.000000',34,34,'it',20,797374690957142115,'Tra la centralina e la frizione non saprei scegliere, senza esagerare. Qualcuno sa se la berlina costa troppo anche alla');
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
INSERT INTO "profiles" VALUES('a625c21cffce33e08','2027-01-04 12:29:50.146506',NULL);
INSERT INTO "profiles" VALUES('af294f9df0abebe41','2027-01-04 12:29:50.398089','no_birth_date');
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
INSERT INTO "seen_posts" VALUES(-4876954090463561992,NULL);
INSERT INTO "seen_posts" VALUES(-9211131821302622427,1);
INSERT INTO "seen_posts" VALUES(-8500920673651749580,1);
INSERT INTO "seen_posts" VALUES(-4919055410862846225,1);
INSERT INTO "seen_posts" VALUES(-4618853128326174087,1);
INSERT INTO "seen_posts" VALUES(-4036434051434026088,1);
INSERT INTO "seen_posts" VALUES(-3717917802188748974,1);
INSERT INTO "seen_posts" VALUES(-3235758440057456208,1);
INSERT INTO "seen_posts" VALUES(-2583037537481088775,1);
INSERT INTO "seen_posts" VALUES(-2518361843326751991,1);
INSERT INTO "seen_posts" VALUES(-736841693640363155,1);
INSERT INTO "seen_posts" VALUES(-532115585869857873,1);
INSERT INTO "seen_posts" VALUES(1318728929307657047,1);
INSERT INTO "seen_posts" VALUES(2417005852210944010,1);
INSERT INTO "seen_posts" VALUES(2529899576337691744,1);
INSERT INTO "seen_posts" VALUES(3629835599766314661,1);
INSERT INTO "seen_posts" VALUES(3757365068101791253,1);
INSERT INTO "seen_posts" VALUES(6529219932919827523,1);
INSERT INTO "seen_posts" VALUES(6809979080982659588,1);
INSERT INTO "seen_posts" VALUES(7241359121885714283,1);
INSERT INTO "seen_posts" VALUES(8699439905755684431,1);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('secret','efd4cb8e69d172e144312f1f25b76a4f769c24f03e78937a6c4940557e79b4d7');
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
INSERT INTO "threads" VALUES(1,1,1001,'Una discussione','Generale');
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
