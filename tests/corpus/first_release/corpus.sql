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
INSERT INTO "authors" VALUES(1,1,'','u0','a23e36d35271f483d',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(2,1,'','u1','a5b9d4b1a0fafb73f',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(3,1,'','u2','abb03c1c7547bd9d4',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(4,1,'','u3','a9cc36cc241f9527d',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(5,1,'','u4','aa9d858b3f2d0d5cb',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(6,1,'','u5','adee35052c80348bb',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(7,1,'','u6','af56899ac57034d4e',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(8,1,'','u7','aa9a50ba716e0cb57',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(9,1,'','u8','a9a4bf56f19867ec6',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(10,1,'','u9','af84330a9ec693180',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(11,1,'','u10','a944cc49abbee860f',NULL,'female',NULL,0);
INSERT INTO "authors" VALUES(12,1,'','u11','a99c957118bb638e4',NULL,'male',NULL,0);
INSERT INTO "authors" VALUES(14,2,'row','2180105575338486410#1','ace3ba0937df553bb',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(15,2,'row','-4948978173528283446#1','a06a4e6ba3c0e4789',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(16,2,'row','-4885948589171268904#1','ae57f88e832bf93bb',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(17,2,'row','-9049703520402085928#1','a7837b88ce3adb1f5',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(18,2,'row','-8944925275799952203#1','abf2272d6c95ebdea',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(19,2,'row','-8582583522654555859#1','a62130bb5958fc8ad',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(20,2,'row','6050946737052800446#1','afa804f7bd7dde535',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(21,2,'row','8427485011295176269#1','a705acd256ca16229',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(22,2,'row','8133979187365049582#1','a848be53c64330512',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(23,2,'row','-7688938811050419886#1','a1c564a46c25c92f0',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(24,2,'row','-6993149837613042680#1','af551da1291b042e5',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(25,2,'row','4176048125802853433#1','ab51e8611ae0e17c4',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(26,2,'row','5794094544652074026#1','a23143999856a5729',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(27,2,'row','5347663479346790733#1','abe35f1693f84061d',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(28,2,'row','-5939350256459594151#1','ae7c7e478001c94e2',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(29,2,'row','9157534862439717976#1','a2633e0a2d69d9a2c',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(30,2,'row','-7911098263773348282#1','ad775ca21f65160e0',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(31,2,'row','2348164721468949652#1','ae32146c1a8134926',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(32,2,'row','-9038333952251734994#1','a22059af1b841e6ac',NULL,NULL,'und',0);
INSERT INTO "authors" VALUES(33,2,'row','-2193115721735677212#1','a868174a6169444c3',NULL,NULL,'und',0);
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
CREATE TABLE crawls (
	id INTEGER NOT NULL,
	options JSON NOT NULL,
	started_at DATETIME NOT NULL,
	finished_at DATETIME,
	CONSTRAINT pk_crawls PRIMARY KEY (id)
);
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
INSERT INTO "drops" VALUES(1,1,'forgotten',NULL,NULL,NULL,2);
CREATE TABLE forgotten (
	pseudonym TEXT NOT NULL,
	CONSTRAINT pk_forgotten PRIMARY KEY (pseudonym)
);
INSERT INTO "forgotten" VALUES('a14c475f33522df1e');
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
INSERT INTO "forums" VALUES(1,1,'cars',NULL,NULL,'cars','import',NULL,NULL,NULL);
INSERT INTO "forums" VALUES(2,1,'pets',NULL,NULL,'pets','import',NULL,NULL,NULL);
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
INSERT INTO "labels" VALUES(1,14,27,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(2,15,28,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(3,16,29,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(4,17,30,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(5,18,31,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(6,19,32,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(7,20,33,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(8,21,34,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(9,22,35,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(10,23,36,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(11,24,37,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(12,25,38,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(13,26,39,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(14,27,40,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(15,28,41,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(16,29,42,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(17,30,43,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(18,31,44,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(19,32,45,'irony',0,'import',NULL);
INSERT INTO "labels" VALUES(20,33,46,'irony',1,'import',NULL);
INSERT INTO "labels" VALUES(21,12,23,'irony',1,'anna','measure');
INSERT INTO "labels" VALUES(22,2,3,'irony',0,'anna','train');
INSERT INTO "labels" VALUES(23,4,8,'irony',0,'anna','measure');
INSERT INTO "labels" VALUES(24,8,15,'irony',1,'anna','measure');
INSERT INTO "labels" VALUES(25,5,9,'irony',0,'anna','measure');
INSERT INTO "labels" VALUES(26,4,7,'irony',0,'anna','train');
CREATE TABLE nicknames (
	digest BIGINT NOT NULL,
	anchor_digest BIGINT NOT NULL,
	anchor_index INTEGER NOT NULL,
	length INTEGER NOT NULL,
	CONSTRAINT pk_nicknames PRIMARY KEY (digest)
);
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
INSERT INTO "posts" VALUES(1,1,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,-7918310952629702710,'dei madonna i contenuti e studenti livello sarò ritorno sempre pubblico a nei edizione italia cercando figura dove il in immagine buon');
INSERT INTO "posts" VALUES(2,1,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,-4750198759915261013,'dei buon considerazione chiama oggi una altro era tutti nuove ma f visto scritta misure evoluzione gli e tutta occhi mi due');
INSERT INTO "posts" VALUES(3,2,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,2136337315565294427,'mezzo un tempo mi di sulla bere hai messo questo ricetta titolo di con quali casa ti corpo giuseppe come quei ti');
INSERT INTO "posts" VALUES(4,2,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,2836227416302101003,'è qualche frega diritto da del tutto per basta piani ci ultime commercio informazioni le nessuna casa bisogna sola guerra rimangono tutto');
INSERT INTO "posts" VALUES(5,3,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-3835542803376167555,'mi idee suo favore oltre della altre occasione sensi documenti mese no bocca unico cosa una va funziona esce a grado tenuto');
INSERT INTO "posts" VALUES(6,3,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,-7045031066210906406,'dire rispondere suo tempo mentre sicuramente abbiamo ti latina di sul seguenti scegliere posto bene credo enrico superiori a qui rivoluzione una');
INSERT INTO "posts" VALUES(7,4,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-6378127311682773822,'così prestito sono scoperto mancano aggiunta inglese eppure cinque se presso ed natura linguaggio avere sostegno suono se da che presidente processo');
INSERT INTO "posts" VALUES(8,4,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,2741188865635606637,'corpo scuola ad sto un giovani hanno con una ho va n ha indietro differenze due condotto interessante strada km inoltre ambiente');
INSERT INTO "posts" VALUES(9,5,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,-5915224744190330885,'diversi della di con loro ci che l commenti album della puoi casa cosa abbiamo prima giocare vedere stamattina scusa questi da');
INSERT INTO "posts" VALUES(10,5,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,-7938220878726692891,'anche le attenzione del ha roma tutto notte storici chiamato compagnia e persone nuovamente la è ma obiettivo risultati di tenere giovane');
INSERT INTO "posts" VALUES(11,6,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,1873972522955053142,'sono unità potere ragazzo ali teatro prego una sia ed realtà sempre tua del federico se ha da possibile prima e come');
INSERT INTO "posts" VALUES(12,6,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,-1375266717049552351,'avevo piccole opinione nel sì scuola forma sia noi polizia gli invece è i santa ieri giustizia volete nostra e quanto un');
INSERT INTO "posts" VALUES(13,7,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-7811815896480007091,'facciamo varie caso mia partire segreto della generale a votare puoi conversazione indipendente internet minuti organizzato milioni ben ora tutte più amministrazione');
INSERT INTO "posts" VALUES(14,7,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,-6285039166761485307,'volte peso prossima ogni fu pensieri italiano non su dopo prendere oltre settembre vecchi importante cosa un era i interessato del un');
INSERT INTO "posts" VALUES(15,8,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-7240006618895844021,'che argomento fede livelli verso sicilia collaborazione più questa dove delle vicino che di scena comune delle governo effetto della dio angelo');
INSERT INTO "posts" VALUES(16,8,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,-5182971016223709800,'anno governo i quando prospettiva altre approvato dove mandato chiedere mese big dati dire partire avevano amo delle ad avviene diretta quel');
INSERT INTO "posts" VALUES(17,9,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,9047731078054042185,'percorso possiamo traffico messo incredibile secondo radio anche ai fatto può delle mio la costi italia settembre è qui se ma uniti');
INSERT INTO "posts" VALUES(18,9,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,-7547432867174174678,'cui l carlo nella sono nome quello scritto suo questa ne traduzione dire con della posto due visto sarà proprio viva b');
INSERT INTO "posts" VALUES(19,10,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',25,25,'it',22,8272299155439680137,'richiesta pari hai questo morti segretario tra logica il questi del nelle annunciato polizia milioni a campo lascia italia ancora lo così');
INSERT INTO "posts" VALUES(20,10,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',25,25,'it',22,8923483861388417628,'pronta quando black stati sentenza con oggi mia vada iniziare stesso non del l circa grave su lei vuole volta gambe perché');
INSERT INTO "posts" VALUES(21,11,1,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-3466750403718693402,'riuscita alcune san di fra affari anche ti trasporto male sorta soli del a mai dopo capito black agire meglio ha rispetto');
INSERT INTO "posts" VALUES(22,11,1,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,-2406888307498050767,'la me traffico si risulta durante serata anzi potete si ah passi città mio nuova sulle ancora notte di gente della logica');
INSERT INTO "posts" VALUES(23,12,2,NULL,NULL,1,'2019-01-11 00:00:00.000000',55,55,'it',22,-7657046933920750448,'ex io che molto sua merito abbiamo ora campionato in mia danno un social ciò vedi morte tutto apertura stesso perché con');
INSERT INTO "posts" VALUES(24,12,2,NULL,NULL,2,'2019-02-11 00:00:00.000000',55,55,'it',22,4123498242604072068,'ufficiali stato europeo sto armi fino ma il aiutare quattro la gratis questa giornale sei essere cui ad stessi altro è perso');
INSERT INTO "posts" VALUES(27,14,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,2180105575338486410,'il sociale sicuramente dei quindi numero fatta del sola');
INSERT INTO "posts" VALUES(28,15,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,-4948978173528283446,'spesso prigione maggior un tipo per per e dico che genio');
INSERT INTO "posts" VALUES(29,16,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-4885948589171268904,'cui con andare andata proposta religione faccia lo la');
INSERT INTO "posts" VALUES(30,17,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,-9049703520402085928,'la nome euro tua collega altre fu testo opera che genio');
INSERT INTO "posts" VALUES(31,18,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-8944925275799952203,'su ex anni capo che e ridere bene ai');
INSERT INTO "posts" VALUES(32,19,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,-8582583522654555859,'serve e non giocatori finita della di bene per che genio');
INSERT INTO "posts" VALUES(33,20,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,6050946737052800446,'alla prego dove la del decisione parlare punto luce');
INSERT INTO "posts" VALUES(34,21,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,8427485011295176269,'lungo campagna detto premio vede i finito gioco azienda che genio');
INSERT INTO "posts" VALUES(35,22,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,8133979187365049582,'giorni stata nostri grande esempio neanche loro è comprende');
INSERT INTO "posts" VALUES(36,23,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,-7688938811050419886,'effetto perché questi del gioco molto la di vinto che genio');
INSERT INTO "posts" VALUES(37,24,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-6993149837613042680,'si fabbrica stesso lo me con quella piena quando');
INSERT INTO "posts" VALUES(38,25,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,4176048125802853433,'conta abbastanza gioco casino l qualche nascita attraverso riferimento che genio');
INSERT INTO "posts" VALUES(39,26,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,5794094544652074026,'sorella ben completa vi anche prima altri considerato diventato');
INSERT INTO "posts" VALUES(40,27,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,5347663479346790733,'di documenti e è questo figlio a sensazione sua che genio');
INSERT INTO "posts" VALUES(41,28,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-5939350256459594151,'servono una ma tale ad visto misure sono lungo');
INSERT INTO "posts" VALUES(42,29,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,9157534862439717976,'che solo sia spesso anche dei sia del mezzo che genio');
INSERT INTO "posts" VALUES(43,30,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-7911098263773348282,'tempo dalle mandare di corrente stesso sei me stagione');
INSERT INTO "posts" VALUES(44,31,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,2348164721468949652,'la classe immigrati faccio mettere studi dal ed tutti che genio');
INSERT INTO "posts" VALUES(45,32,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,9,-9038333952251734994,'guarda agli altri fin della aver altri ma doveva');
INSERT INTO "posts" VALUES(46,33,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,11,-2193115721735677212,'terzo così inizio hanno dal miei condannato nuovi twitter che genio');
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
INSERT INTO "predictions" VALUES(3,10,20,'irony',1.96833612344540125407e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(4,10,19,'irony',5.57719915420699929864e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(5,6,12,'irony',1.82222975386685526189e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(6,6,11,'irony',7.04473567371460222125e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(7,8,15,'irony',4.1633114095962714396e-01,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(8,8,16,'irony',1.25074989793459191711e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(9,5,9,'irony',8.90111030182716700398e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(10,5,10,'irony',8.61998904381749628256e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(11,11,22,'irony',1.82413485966819791106e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(12,11,21,'irony',3.10485711069847236664e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(13,3,5,'irony',3.26798130508684642192e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(14,3,6,'irony',8.80277175680865830997e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(15,9,17,'irony',1.40385858175985749063e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(16,9,18,'irony',1.50029702124215395808e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(17,12,23,'irony',3.66706029532204297316e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(18,12,24,'irony',0.00412279981427814,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(19,7,14,'irony',3.70364597657515384407e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(20,7,13,'irony',2.76546699122627304134e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(21,1,2,'irony',5.51488713859114246945e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(22,1,1,'irony',1.18659228977813259453e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(23,2,4,'irony',3.92278948178851408212e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(24,2,3,'irony',5.57577406618617807398e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(25,4,8,'irony',4.9529866504561424409e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(26,4,7,'irony',3.42988468401626223069e-01,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(28,10,NULL,'irony',0.0037727676388262,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(29,6,NULL,'irony',1.26335166061915769863e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(30,8,NULL,'irony',2.14419319969486543708e-01,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(31,5,NULL,'irony',4.88155460310445848959e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(32,11,NULL,'irony',2.46449598518333513885e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(33,3,NULL,'irony',2.07412924038385612646e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(34,9,NULL,'irony',1.45207780150100572436e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(35,12,NULL,'irony',2.0396701383749285541e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(36,7,NULL,'irony',1.56791579444189414782e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(37,1,NULL,'irony',8.69040501818623377372e-03,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(38,2,NULL,'irony',4.74928177398734607805e-02,'ngram-svm 38a445d5');
INSERT INTO "predictions" VALUES(39,4,NULL,'irony',1.73970727526041174515e-01,'ngram-svm 38a445d5');
CREATE TABLE profiles (
	pseudonym TEXT NOT NULL,
	read_at DATETIME NOT NULL,
	refusal TEXT,
	CONSTRAINT pk_profiles PRIMARY KEY (pseudonym)
);
CREATE TABLE release_authors (
	release_id INTEGER NOT NULL,
	author_id INTEGER NOT NULL,
	CONSTRAINT fk_release_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE,
	CONSTRAINT fk_release_authors_release_id FOREIGN KEY(release_id) REFERENCES releases (id) ON DELETE CASCADE
);
INSERT INTO "release_authors" VALUES(1,15);
INSERT INTO "release_authors" VALUES(1,23);
INSERT INTO "release_authors" VALUES(1,32);
INSERT INTO "release_authors" VALUES(1,26);
INSERT INTO "release_authors" VALUES(1,29);
INSERT INTO "release_authors" VALUES(1,19);
INSERT INTO "release_authors" VALUES(1,21);
INSERT INTO "release_authors" VALUES(1,17);
INSERT INTO "release_authors" VALUES(1,22);
INSERT INTO "release_authors" VALUES(1,33);
INSERT INTO "release_authors" VALUES(1,25);
INSERT INTO "release_authors" VALUES(1,27);
INSERT INTO "release_authors" VALUES(1,18);
INSERT INTO "release_authors" VALUES(1,14);
INSERT INTO "release_authors" VALUES(1,30);
INSERT INTO "release_authors" VALUES(1,31);
INSERT INTO "release_authors" VALUES(1,16);
INSERT INTO "release_authors" VALUES(1,28);
INSERT INTO "release_authors" VALUES(1,24);
INSERT INTO "release_authors" VALUES(1,20);
INSERT INTO "release_authors" VALUES(2,1);
INSERT INTO "release_authors" VALUES(2,2);
INSERT INTO "release_authors" VALUES(2,11);
INSERT INTO "release_authors" VALUES(2,12);
INSERT INTO "release_authors" VALUES(2,9);
INSERT INTO "release_authors" VALUES(2,4);
INSERT INTO "release_authors" VALUES(2,8);
INSERT INTO "release_authors" VALUES(2,5);
INSERT INTO "release_authors" VALUES(2,3);
INSERT INTO "release_authors" VALUES(2,6);
INSERT INTO "release_authors" VALUES(2,7);
INSERT INTO "release_authors" VALUES(2,10);
INSERT INTO "release_authors" VALUES(3,2);
INSERT INTO "release_authors" VALUES(3,12);
INSERT INTO "release_authors" VALUES(3,4);
INSERT INTO "release_authors" VALUES(3,8);
INSERT INTO "release_authors" VALUES(3,5);
CREATE TABLE releases (
	id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	path TEXT NOT NULL,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_releases PRIMARY KEY (id)
);
INSERT INTO "releases" VALUES(1,'model','/study/irony.model','2027-01-04 12:17:24.109099');
INSERT INTO "releases" VALUES(2,'export','/study/release-1','2027-01-04 12:17:30.843922');
INSERT INTO "releases" VALUES(3,'label sheet','/study/anna.csv','2027-01-04 12:17:32.984733');
CREATE TABLE seen_posts (
	digest BIGINT NOT NULL,
	author_id INTEGER,
	CONSTRAINT pk_seen_posts PRIMARY KEY (digest),
	CONSTRAINT fk_seen_posts_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE TABLE settings (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('secret','ea462d32eb073765dc2ee5bebcae085af07c28b17da9e575bea2d15849d8426f');
CREATE TABLE sources (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	CONSTRAINT pk_sources PRIMARY KEY (id),
	CONSTRAINT uq_sources_name UNIQUE (name)
);
INSERT INTO "sources" VALUES(1,'survey');
INSERT INTO "sources" VALUES(2,'tweets');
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
